import { useState } from "preact/hooks";

import { useSubmit } from "../hooks";
import { keepCredentials, request, ServerError } from "../http";
import { Dialog, Failure } from "./basics";

function basic(id: string, secret: string): string {
  const bytes = new TextEncoder().encode(`${id}:${secret}`);
  return `Basic ${btoa(String.fromCharCode(...bytes))}`;
}

/** A dialog, so that the view behind it keeps what was typed. */
export function SignIn({ done, cancel }: { done: () => void; cancel?: () => void }) {
  const [withToken, setWithToken] = useState(false);
  const [id, setId] = useState("");
  const [secret, setSecret] = useState("");
  const { busy, error, submit } = useSubmit(async () => {
    const authorization = withToken
      ? `Bearer ${encodeURI(secret.trim())}`
      : basic(id.trim(), secret);
    await request("/cadastre/caller", { authorization }).catch((error: ServerError) => {
      throw error.code === 401 ? new Error(`Could not sign in. ${error.message}`) : error;
    });
    keepCredentials(authorization);
    done();
  });
  return (
    <Dialog title="Sign in to Cadastre" icon="icon.svg" close={cancel}>
      <form class="stack" onSubmit={submit}>
        <div class="switch" role="radiogroup" aria-label="Credentials">
          {["API key", "Token"].map((label) => (
            <label>
              <input
                type="radio"
                name="kind"
                checked={withToken === (label === "Token")}
                onChange={() => setWithToken(label === "Token")}
              />
              {label}
            </label>
          ))}
        </div>
        {!withToken && (
          <label class="field">
            <span>Key id</span>
            <input
              required
              autofocus
              autocomplete="username"
              value={id}
              onInput={(event) => setId(event.currentTarget.value)}
            />
          </label>
        )}
        <label class="field">
          <span>{withToken ? "Bearer token" : "Secret"}</span>
          <input
            required
            type="password"
            autocomplete={withToken ? "off" : "current-password"}
            value={secret}
            onInput={(event) => setSecret(event.currentTarget.value)}
          />
        </label>
        <Failure error={error} />
        <div class="actions">
          <span class="muted">Kept until you close this tab.</span>
          <button class="filled" disabled={busy}>
            Sign in
          </button>
        </div>
      </form>
    </Dialog>
  );
}
