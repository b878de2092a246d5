import { useState } from "preact/hooks";

import { useLoad, useSubmit, useTitle } from "../hooks";
import type { Setting } from "../model";
import {
  contextLabel,
  DEFAULT_CONTEXT,
  GLOBAL_SCOPE,
  inContext,
  segment,
  splitSubject,
} from "../names";
import { Await, Card, Failure } from "../parts/basics";
import { ContextPicker } from "../parts/context-picker";
import { useRegistry } from "../registry";
import { go } from "../router";

const INHERIT = "Inherit";

const LEVEL = {
  title: "Compatibility level",
  route: "config",
  member: "compatibility",
  choices: {
    [INHERIT]: "Follow the wider scope. This clears all config set here, not just the level.",
    BACKWARD: "A new schema reads data written with the latest one.",
    BACKWARD_TRANSITIVE: "A new schema reads data written with every earlier one.",
    FORWARD: "The latest schema reads data written with a new one.",
    FORWARD_TRANSITIVE: "Every earlier schema reads data written with a new one.",
    FULL: "Both directions, against the latest schema.",
    FULL_TRANSITIVE: "Both directions, against every earlier schema.",
    NONE: "Any valid schema is accepted.",
  },
};

const MODE = {
  title: "Mode",
  route: "mode",
  member: "mode",
  choices: {
    [INHERIT]: "Follow the wider scope.",
    READWRITE: "Schemas can be registered and deleted.",
    READONLY: "New versions, deletes and config changes are refused.",
    IMPORT: "Schemas come with their ids, and nothing is checked.",
  },
};

function kindOf(scope: string): Setting["from"] {
  if (scope === GLOBAL_SCOPE) return "global";
  return splitSubject(scope).name ? "subject" : "context";
}

/** Where a scope has a setting from, in words. */
export function originOf({ from }: Setting, scope: string): string {
  if (from === kindOf(scope))
    return from === "global" ? "set for the registry" : `set on this ${from}`;
  if (from === "default") return "the server’s default";
  if (from === "global") return "inherited from the registry";
  const { context } = splitSubject(scope);
  return `inherited from ${context === DEFAULT_CONTEXT ? "the default context" : context}`;
}

interface ChoiceProps {
  scope: string;
  kind: typeof LEVEL | typeof MODE;
  setting: Setting;
}

function Choice({ scope, kind, setting }: ChoiceProps) {
  const registry = useRegistry();
  const saved = setting.from === kindOf(scope) ? setting.value : INHERIT;
  const [chosen, setChosen] = useState(saved);
  const [force, setForce] = useState(false);
  const allowed = registry.may("admin", scope);
  const { busy, error, submit } = useSubmit(async () => {
    await registry.request(
      `/${kind.route}${scope && `/${segment(scope)}`}`,
      chosen === INHERIT
        ? { method: "DELETE" }
        : { method: "PUT", body: { [kind.member]: chosen }, query: { force } },
    );
    registry.announceChange(`${kind.title} is now ${chosen === INHERIT ? "inherited" : chosen}.`);
  });
  return (
    <Card title={kind.title}>
      <p class="padded in-effect">
        <code>{setting.value}</code> <span class="muted">{originOf(setting, scope)}</span>
      </p>
      {allowed && (
        <form onSubmit={submit}>
          <div class="choices" role="radiogroup" aria-label={kind.title}>
            {Object.entries(kind.choices).map(([value, meaning]) => (
              <label>
                <input
                  type="radio"
                  name={kind.member}
                  value={value}
                  checked={value === chosen}
                  onChange={() => setChosen(value)}
                />
                {value === INHERIT ? <strong>{value}</strong> : <code>{value}</code>}
                <small>{meaning}</small>
              </label>
            ))}
          </div>
          <Failure error={error} />
          <footer>
            <button class="filled" disabled={busy || chosen === saved}>
              Save
            </button>
            {chosen === "IMPORT" && chosen !== saved && (
              <label class="check">
                <input type="checkbox" checked={force} onChange={() => setForce(!force)} />
                Even if there are schemas already
              </label>
            )}
          </footer>
        </form>
      )}
    </Card>
  );
}

export function ScopeSettings({ scope }: { scope: string }) {
  const registry = useRegistry();
  const settings = useLoad((signal) => registry.settings(scope, signal), [scope]);
  return (
    <Await of={settings}>
      {({ level, mode }) => (
        <div class="halves">
          <Choice scope={scope} kind={LEVEL} setting={level} />
          <Choice scope={scope} kind={MODE} setting={mode} />
        </div>
      )}
    </Await>
  );
}

/** Of one context, or of all that set nothing themselves. */
export function RegistrySettings({ context, global }: { context: string; global: boolean }) {
  const registry = useRegistry();
  const scope = global ? GLOBAL_SCOPE : inContext(context, "");
  useTitle("Settings");
  return (
    <>
      <div class="subject-heading">
        <div class="heading">
          <h1 class="grow">Settings</h1>
          {!global && (
            <ContextPicker
              value={context}
              onChange={(context) => go(registry.href(["settings"], { context }))}
            />
          )}
        </div>
        <nav class="tabs" aria-label="Scope">
          <a
            href={registry.href(["settings"], { context })}
            aria-current={global ? undefined : "page"}
          >
            Subjects of {context === DEFAULT_CONTEXT && "the "}
            {contextLabel(context)}
          </a>
          {registry.may("read", GLOBAL_SCOPE) && (
            <a
              href={registry.href(["settings", "global"])}
              aria-current={global ? "page" : undefined}
            >
              Whole registry
            </a>
          )}
        </nav>
      </div>
      <ScopeSettings key={scope} scope={scope} />
    </>
  );
}
