import type { ComponentChildren } from "preact";

import { useLoad } from "../hooks";
import { contextLabel } from "../names";
import { useRegistry } from "../registry";

interface Props {
  value: string;
  onChange: (context: string) => void;
  /** Further options, which come first. */
  children?: ComponentChildren;
}

/** Absent while there is only one context. */
export function ContextPicker({ value, onChange, children }: Props) {
  const registry = useRegistry();
  const { data = [] } = useLoad(
    (signal) => registry.request<string[]>("/contexts", { signal }),
    [],
  );
  if (data.length < 2) return null;
  return (
    <select
      aria-label="Context"
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {children}
      {data.map((context) => (
        <option value={context}>{contextLabel(context)}</option>
      ))}
    </select>
  );
}
