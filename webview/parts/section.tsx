import type { ReactNode } from "react";

export function Section(props: {
  title: string;
  note?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="section" aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        <span className="muted">{props.note}</span>
      </header>
      {props.children}
    </section>
  );
}
