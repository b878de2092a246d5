import "./styles/base.css";
import "./styles/layout.css";
import "./styles/views.css";

import { render } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { Revision, useLoad } from "./hooks";
import { authentication, hasCredentials, request } from "./http";
import type { Caller } from "./model";
import { DEFAULT_CONTEXT } from "./names";
import { Failure } from "./parts/basics";
import { SignIn } from "./parts/sign-in";
import { TopBar } from "./parts/top-bar";
import { CurrentRegistry, Registry } from "./registry";
import { type Place, usePlace } from "./router";
import { Decoder } from "./views/decoder";
import { NewSubject } from "./views/draft";
import { RegistrySettings } from "./views/settings";
import { Subject } from "./views/subject";
import { Subjects } from "./views/subjects";

const ANNOUNCEMENT_MS = 5000;

function View({ path: [, section, name, ...rest], query }: Place) {
  const context = query.get("context") ?? DEFAULT_CONTEXT;
  if (section === "subjects" && name)
    return <Subject key={name} subject={name} path={rest} query={query} />;
  if (section === "new") return <NewSubject context={context} />;
  if (section === "decode") return <Decoder context={context} />;
  if (section === "settings")
    return <RegistrySettings context={context} global={name === "global"} />;
  return <Subjects query={query} />;
}

function signOut() {
  // With the credentials go the drafts, which the next person at this tab should not see.
  sessionStorage.clear();
  location.reload();
}

interface Session {
  caller: Caller;
  registries: string[];
}

interface ShellProps extends Session {
  signIn: () => void;
  announceChange: (sentence: string) => void;
}

function Shell({ caller, registries, signIn, announceChange }: ShellProps) {
  const place = usePlace();
  const first = registries.includes("default") ? undefined : registries[0];
  const registry = new Registry(place.path[0] ?? first ?? "default", caller, announceChange);

  // As after a page load, the keyboard starts at the top of the new view, unless it is searching.
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) main.current!.focus();
    scrollTo(0, 0);
  }, [place.path.join("/"), place.query.get("offset")]);

  const mayGainRights = caller.authentication && caller.principal === "anonymous";
  const account = hasCredentials()
    ? { label: "Sign out", act: signOut }
    : mayGainRights
      ? { label: "Sign in", act: signIn }
      : undefined;
  return (
    <CurrentRegistry.Provider value={registry}>
      <TopBar place={place} registries={registries} account={account} />
      <main ref={main} tabIndex={-1}>
        <View key={registry.name} {...place} />
      </main>
    </CurrentRegistry.Provider>
  );
}

async function loadSession(signal: AbortSignal): Promise<Session> {
  const caller = await request<Caller>("/cadastre/caller", { signal });
  return { caller, registries: await request("/registries", { signal }) };
}

function Page() {
  const [revision, setRevision] = useState(0);
  const [announcement, setAnnouncement] = useState("");
  const [signingIn, setSigningIn] = useState(false);
  const session = useLoad(loadSession, []);
  const reloadViews = () => setRevision((count) => count + 1);

  useLayoutEffect(() => authentication.addEventListener("refused", () => setSigningIn(true)), []);
  useEffect(() => {
    const timer = setTimeout(() => setAnnouncement(""), ANNOUNCEMENT_MS);
    return () => clearTimeout(timer);
  }, [announcement]);

  const announceChange = (sentence: string) => {
    setAnnouncement(sentence);
    reloadViews();
  };
  const signedIn = () => {
    setSigningIn(false);
    session.reload();
    reloadViews();
  };
  return (
    <Revision.Provider value={revision}>
      {session.data ? (
        <Shell
          {...session.data}
          signIn={() => setSigningIn(true)}
          announceChange={announceChange}
        />
      ) : (
        <main>
          {!signingIn && !session.busy && <Failure error={session.error} retry={session.reload} />}
        </main>
      )}
      {signingIn && <SignIn done={signedIn} cancel={session.data && (() => setSigningIn(false))} />}
      <div class="announcement" role="status">
        {announcement}
      </div>
    </Revision.Provider>
  );
}

render(<Page />, document.getElementById("page")!);
