/** Front ends spell paths as the language server does. */
export {
  canonicalFolder,
  fromEditor,
  setOpenFolders,
  toEditor,
} from "../../language-server/spellings.ts";
