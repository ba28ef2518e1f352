/** The user's Markdown. HTML stays text, a link needs the extension, and nothing is ever fetched. */
import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { WebLink } from "./link.tsx";

const components: Components = {
  a: ({ href = "", children }) => <WebLink url={href}>{children}</WebLink>,
  // Plots are commonly attached as inline images.
  img: ({ src = "", alt = "image" }) =>
    src.startsWith("data:image/") ? (
      <img src={src} alt={alt} />
    ) : (
      <WebLink url={src}>{alt}</WebLink>
    ),
};

export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown
        components={components}
        remarkPlugins={[remarkGfm]}
        urlTransform={(url) => url}
      >
        {text}
      </ReactMarkdown>
    </div>
  );
}
