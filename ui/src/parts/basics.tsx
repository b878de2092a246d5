import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Loaded } from "../hooks";
import { FORMAT_NAMES, type SchemaType } from "../model";
import { DEFAULT_CONTEXT, literalPattern, splitSubject } from "../names";

interface Parent {
  children?: ComponentChildren;
}

export function Card({
  title,
  tools,
  children,
}: Parent & { title: string; tools?: ComponentChildren }) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

export function Failure({ error, retry }: { error?: Error; retry?: () => void }) {
  if (!error) return null;
  return (
    <div class="notice bad" role="alert">
      <p>{error.message}</p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

/** Shows what has loaded, or why it has not. */
export function Await<Data>(props: {
  of: Loaded<Data>;
  children: (data: Data) => ComponentChildren;
}) {
  const { data, error, reload } = props.of;
  if (error) return <Failure error={error} retry={reload} />;
  return data === undefined ? <p class="loading">Loading…</p> : <>{props.children(data)}</>;
}

/** The first few items, and a button that shows the rest. */
export function useFirst<Item>(items: Item[], first: number) {
  const [all, setAll] = useState(false);
  const more = !all && items.length > first && (
    <button type="button" class="more" onClick={() => setAll(true)}>
      Show all {items.length.toLocaleString("en")}
    </button>
  );
  return [all ? items : items.slice(0, first), more] as const;
}

interface DialogProps extends Parent {
  title: string;
  icon?: string;
  /** Without it, the dialog cannot be dismissed. */
  close?: () => void;
}

export function Dialog({ title, icon, close, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    // Closing gives the focus back to where it was.
    return () => element.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={close ?? (() => dialog.current?.showModal())}>
      {icon && <img src={icon} alt="" width={36} height={36} />}
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState<string>();
  // Browsers offer the clipboard only over HTTPS and on loopback.
  if (!navigator.clipboard) return null;
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <button type="button" class="quiet" onClick={copy} onBlur={() => setCopied(undefined)}>
      {copied === text ? "Copied" : "Copy"}
    </button>
  );
}

export function Format({ type }: { type: SchemaType }) {
  return <span class={`format ${type.toLowerCase()}`}>{FORMAT_NAMES[type]}</span>;
}

export function Deleted({ if: deleted }: { if: boolean }) {
  return deleted ? <span class="badge bad">deleted</span> : null;
}

export function Tags({ tags }: { tags: string[] }) {
  return (
    <>
      {tags.map((tag) => (
        <span class="badge tag">{tag}</span>
      ))}
    </>
  );
}

/** With each of `words` marked. */
export function Marked({ text, words }: { text: string; words: string[] }) {
  if (words.length === 0) return <>{text}</>;
  const pattern = new RegExp(`(${words.map(literalPattern).join("|")})`, "i");
  return (
    <>{text.split(pattern).map((piece, index) => (index % 2 ? <mark>{piece}</mark> : piece))}</>
  );
}

export function SubjectName({ subject, words = [] }: { subject: string; words?: string[] }) {
  const { context, name } = splitSubject(subject);
  return (
    <>
      {context !== DEFAULT_CONTEXT && <span class="muted">:{context}:</span>}
      <Marked text={name} words={words} />
    </>
  );
}

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Time({ ts, exact }: { ts: number; exact?: boolean }) {
  const date = new Date(ts);
  if (!(date.getTime() > 0)) return <span class="muted">unknown</span>;
  return (
    <time dateTime={date.toISOString()} title={date.toISOString()}>
      {(exact ? MOMENT : DAY).format(date)}
    </time>
  );
}
