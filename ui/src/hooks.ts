import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useState } from "preact/hooks";

/** Counts the changes made from this page, and the sign-ins. */
export const Revision = createContext(0);

export interface Loaded<Data> {
  /** The last outcome, which stays in view while the next is on its way. */
  data?: Data;
  error?: Error;
  busy: boolean;
  reload: () => void;
}

/** Loads again when `inputs` have changed and then rested for `delayMs`. */
export function useLoad<Data>(
  load: (signal: AbortSignal) => Promise<Data>,
  inputs: unknown[],
  delayMs = 0,
): Loaded<Data> {
  const [attempt, setAttempt] = useState(0);
  const key = JSON.stringify([inputs, attempt, useContext(Revision)]);
  const [outcome, setOutcome] = useState<{ key?: string; data?: Data; error?: Error }>({});
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(async () => {
      const next = await load(signal).then(
        (data) => ({ data }),
        (error: Error) => ({ error }),
      );
      if (!signal.aborted) setOutcome({ key, ...next });
    }, delayMs);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [key]);
  return { ...outcome, busy: outcome.key !== key, reload: () => setAttempt(attempt + 1) };
}

/** The state of a form that sends something. */
export function useSubmit(send: () => Promise<void>) {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const submit = (event: Event) => {
    event.preventDefault();
    if (state.busy) return;
    setState({ busy: true });
    send().then(
      () => setState({ busy: false }),
      (error: Error) => setState({ busy: false, error }),
    );
  };
  return { ...state, submit };
}

/** State that outlasts a reload or a visit to another view. Setting undefined starts afresh. */
export function useDraft<Draft>(name: string, initial: Draft) {
  const key = `cadastre.draft.${name}`;
  const [draft, setDraft] = useState<Draft | undefined>(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined,
  );
  const change = (next: Draft | undefined) => {
    setDraft(next);
    sessionStorage.removeItem(key);
    try {
      if (next !== undefined) sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // Past the browser's quota, the draft lasts as long as its view.
    }
  };
  return [draft ?? initial, change, draft !== undefined] as const;
}

export function useMedia(query: string): boolean {
  const [matches, setMatches] = useState(() => matchMedia(query).matches);
  useEffect(() => {
    const media = matchMedia(query);
    media.onchange = () => setMatches(media.matches);
    return () => (media.onchange = null);
  }, [query]);
  return matches;
}

export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Cadastre`;
  }, [title]);
}
