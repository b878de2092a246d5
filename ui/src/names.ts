// A subject is "orders" in the default context and ":.eu:orders" in the context ".eu". A scope is
// a subject, a context (":.eu:") or GLOBAL_SCOPE.

export const DEFAULT_CONTEXT = ".";
export const GLOBAL_SCOPE = ":.__GLOBAL:";

export function splitSubject(subject: string): { context: string; name: string } {
  const [, context = DEFAULT_CONTEXT, name = subject] = /^:(\.[^:]*):(.*)$/s.exec(subject) ?? [];
  return { context, name };
}

/** What `subject` means in `context`; one that names its context stays as it is. */
export function inContext(context: string, subject: string): string {
  return context === DEFAULT_CONTEXT || subject.startsWith(":.")
    ? subject
    : `:${context}:${subject}`;
}

/** A path segment. A browser would resolve "." and "..", so those go with their context. */
export function segment(scope: string): string {
  return encodeURIComponent(/^\.{0,2}$/.test(scope) ? `:.:${scope}` : scope);
}

export function contextLabel(context: string): string {
  return context === DEFAULT_CONTEXT ? "default context" : context;
}

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A regular expression that matches just this text. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
