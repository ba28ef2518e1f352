import { Fragment, type ReactNode } from "react";

/** A tab's title, a line about it, and its controls, which move below when there is no room. */
export function PageHead(props: {
  icon?: ReactNode;
  title: string;
  note?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <header className="page-head">
      <div>
        <h1>
          {props.icon}
          <span>
            {props.title.split(/(?<=\/)/).map((part, position) => (
              <Fragment key={position}>
                {part}
                <wbr />
              </Fragment>
            ))}
          </span>
        </h1>
        {props.note && <p className="muted">{props.note}</p>}
      </div>
      {props.children && <div className="toolbar">{props.children}</div>}
    </header>
  );
}
