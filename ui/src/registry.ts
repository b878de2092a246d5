import { createContext } from "preact";
import { useContext } from "preact/hooks";

import { type Query, request, type RequestOptions } from "./http";
import type { Caller, Right, Settings, Version } from "./model";
import { GLOBAL_SCOPE, literalPattern, segment, splitSubject } from "./names";
import { hrefOf } from "./router";

const RIGHTS: Right[] = ["read", "write", "admin"];

function matches(pattern: string, name: string): boolean {
  return new RegExp(`^${pattern.split("*").map(literalPattern).join(".*")}$`, "s").test(name);
}

/** One registry as one caller sees it: its routes, its views' addresses and what is allowed. */
export class Registry {
  constructor(
    readonly name: string,
    readonly caller: Caller,
    /** Says what was done, and has every view load again. */
    readonly announceChange: (sentence: string) => void,
  ) {}

  get prefix(): string {
    return this.name === "default" ? "" : `/registries/${encodeURIComponent(this.name)}`;
  }

  request<Answer>(path: string, options?: RequestOptions): Promise<Answer> {
    return request(this.prefix + path, options);
  }

  version(subject: string, version: string | number, signal?: AbortSignal): Promise<Version> {
    const path = `/cadastre/subjects/${segment(subject)}/versions/${segment(String(version))}`;
    return this.request(path, { signal });
  }

  settings(scope: string, signal?: AbortSignal): Promise<Settings> {
    return this.request(`/cadastre/settings${scope && `/${segment(scope)}`}`, { signal });
  }

  href(path: (string | number)[] = [], query?: Query): string {
    return hrefOf([this.name, ...path], query);
  }

  versionHref({ subject, version }: { subject: string; version: number }): string {
    return this.href(["subjects", subject, "versions", version]);
  }

  /** Only for choosing what to offer; the server decides. */
  may(right: Right, scope: string): boolean {
    const { context, name } = scope === GLOBAL_SCOPE ? { context: "*" } : splitSubject(scope);
    return this.grantsOf(right).some(
      (grant) => matches(grant.context, context) && matches(grant.subject, name || "*"),
    );
  }

  maySomewhere(right: Right): boolean {
    return this.grantsOf(right).length > 0;
  }

  private grantsOf(right: Right) {
    return this.caller.grants.filter(
      (grant) =>
        RIGHTS.indexOf(grant.right) >= RIGHTS.indexOf(right) && matches(grant.registry, this.name),
    );
  }
}

export const CurrentRegistry = createContext<Registry | null>(null);

export function useRegistry(): Registry {
  return useContext(CurrentRegistry)!;
}
