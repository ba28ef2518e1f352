/** Empty, loading and failed states. Each says what is going on, and what to do about it. */
import { Component, type ReactNode } from "react";
import type { Tone } from "../../common/model/appearance.ts";
import { Button, Icon } from "../toolkit.tsx";

/** Takes the place of a page's content. */
export function Placeholder(props: {
  icon: string;
  tone?: Tone;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="placeholder" role={props.tone === "bad" ? "alert" : "status"}>
      <Icon name={props.icon} tone={props.tone ?? "none"} />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

export function Loading({ children }: { children: string }): ReactNode {
  return <Placeholder icon="loading" title={children} />;
}

export function Failure(props: { title: string; message: string; onRetry: () => void }): ReactNode {
  return (
    <Placeholder icon="error" tone="bad" title={props.title}>
      <p>{props.message}</p>
      <Button onPress={props.onRetry}>Try again</Button>
    </Placeholder>
  );
}

/** Without this, a bug in drawing would leave a blank tab. */
export class CrashGuard extends Component<{ children: ReactNode }, { crash?: string }> {
  override state: { crash?: string } = {};

  static getDerivedStateFromError(error: unknown): { crash: string } {
    return { crash: String(error) };
  }

  override render(): ReactNode {
    const { crash } = this.state;
    if (crash === undefined) return this.props.children;
    return (
      <Failure
        title="Daglens could not draw this page"
        message={crash}
        onRetry={() => this.setState({ crash: undefined })}
      />
    );
  }
}

const bannerIcons = { none: "info", warning: "warning", bad: "error", stale: "history" };

/** Sits above a page's content. */
export function Banner(props: {
  tone: keyof typeof bannerIcons;
  children: ReactNode;
  action?: ReactNode;
}): ReactNode {
  return (
    <div className="banner" data-tone={props.tone} role={props.tone === "bad" ? "alert" : "status"}>
      <Icon name={bannerIcons[props.tone]} tone={props.tone} />
      <div className="banner-text">{props.children}</div>
      {props.action}
    </div>
  );
}
