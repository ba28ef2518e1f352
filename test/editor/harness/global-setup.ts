import { packageExtension } from "./server.ts";

export default function globalSetup() {
  process.env.DAGLENS_VSIX = packageExtension();
}
