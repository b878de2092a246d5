import { useState } from "preact/hooks";

import { useSubmit } from "../hooks";
import { segment, splitSubject } from "../names";
import { useRegistry } from "../registry";
import { go } from "../router";
import { Dialog, Failure } from "./basics";

interface Target {
  subject: string;
  /** Without it, the whole subject. */
  version?: number;
  /** Whether it is soft-deleted already, so that deleting it erases it. */
  deleted: boolean;
  /** Where to go once it is erased. */
  afterwards: string;
}

function Confirmation({ close, ...target }: Target & { close: () => void }) {
  const { subject, version, deleted: permanent } = target;
  const registry = useRegistry();
  const [typed, setTyped] = useState("");
  const { name } = splitSubject(subject);
  const what = version ? `version ${version} of ${subject}` : subject;
  const verb = permanent ? "Erase" : "Delete";
  const { busy, error, submit } = useSubmit(async () => {
    const path = `/subjects/${segment(subject)}${version ? `/versions/${version}` : ""}`;
    await registry.request(path, { method: "DELETE", query: { permanent } });
    close();
    if (permanent) go(target.afterwards, { replace: true });
    registry.announceChange(`${verb}d ${what}.`);
  });
  return (
    <Dialog title={`${verb} ${what}?`} close={close}>
      <form class="stack" onSubmit={submit}>
        <p>
          {permanent
            ? "This cannot be undone. Messages written with it can no longer be read, unless " +
              "another version has the same id."
            : "Lists and compatibility checks will leave it out. Consumers can still fetch it by id."}
        </p>
        {permanent && (
          <label class="field">
            <span>
              Type <code>{name}</code> to confirm
            </span>
            <input value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
          </label>
        )}
        <Failure error={error} />
        <div class="actions">
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button class="danger filled" disabled={busy || (permanent && typed !== name)}>
            {verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** Nothing, for a caller who may not. */
export function DeleteButton(target: Target) {
  const [asking, setAsking] = useState(false);
  if (!useRegistry().may(target.deleted ? "admin" : "write", target.subject)) return null;
  return (
    <>
      <button type="button" class="danger" onClick={() => setAsking(true)}>
        {target.deleted ? "Erase" : "Delete"} {target.version ? "version" : "subject"}…
      </button>
      {asking && <Confirmation {...target} close={() => setAsking(false)} />}
    </>
  );
}
