const STYLE = `
:root { color-scheme: light dark; --page: #f7f8fa; --card: #fff; --line: #d5d9e0; --edge: #858d9b;
  --text: #171a21; --quiet: #565e6c; --accent: #2456d6; --on-accent: #fff; --bad: #b4232a; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1115; --card: #171a21; --line: #2c313c; --edge: #6b7484;
    --text: #e8eaee; --quiet: #a2a9b6; --accent: #86a8ff; --on-accent: #0f1115; --bad: #ff9196; }
}
* { box-sizing: border-box; }
body { margin: 0; min-height: 100vh; display: grid; place-items: center; padding: 16px;
  background: var(--page); color: var(--text); font: 14px/1.5 system-ui, sans-serif; }
main { width: 100%; max-width: 400px; padding: 24px; background: var(--card);
  border: 1px solid var(--line); border-radius: 8px; }
h1 { margin: 0 0 4px; font-size: 20px; font-weight: 600; }
p { margin: 0 0 20px; color: var(--quiet); }
p[role=alert] { margin: 8px 0 0; color: var(--bad); }
label { display: block; margin-bottom: 4px; font-weight: 600; }
input, button, a { width: 100%; height: 36px; padding: 0 12px; border-radius: 6px; font: inherit; }
input { border: 1px solid var(--edge); background: var(--page); color: inherit; }
code, input { font-family: ui-monospace, monospace; }
button, a { display: block; margin-top: 16px; border: 0; background: var(--accent);
  color: var(--on-accent); font-weight: 600; cursor: pointer; }
a { height: auto; padding: 8px 12px; text-align: center; text-decoration: none; overflow-wrap: anywhere; }
a + form { margin-top: 24px; padding-top: 20px; border-top: 1px solid var(--line); }
a + form button { border: 1px solid var(--edge); background: none; color: inherit; }
main > p[role=alert] { margin: 0 0 16px; overflow-wrap: anywhere; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
`;

const REJECTED = `<p id="error" role="alert">That token is not valid here. It may be from an earlier start.</p>`;

/** The paths of team mode's sign-in. The gate answers them itself. */
export const SIGN_IN = { token: "/auth/token", start: "/auth/oidc", callback: "/auth/callback" };

function hidden(name: string, value: string): string {
  return `<input type="hidden" name="${escape(name)}" value="${escape(value)}">`;
}

/** The form returns to the address that was asked for, so `query` goes along. */
export function launchPage(query: URLSearchParams, wasRejected: boolean): string {
  const invalid = wasRejected ? ` aria-invalid="true" aria-describedby="error"` : "";
  return pageWith(`<p>Open the address that Berth printed when it started, or paste what follows <code>token=</code> in it.</p>
<form method="get">
${[...query].map(([name, value]) => hidden(name, value)).join("\n")}
<label for="token">Launch token</label>
<input id="token" name="token" type="password" autocomplete="off" required autofocus${invalid}>
${wasRejected ? REJECTED : ""}
<button type="submit">Sign in</button>
</form>`);
}

/** `next` is the path that was asked for, and `provider` the host of the OIDC issuer. */
export function teamPage(of: { next: string; provider?: string; problem?: string }): string {
  const { next, provider, problem } = of;
  const start = `${SIGN_IN.start}?${new URLSearchParams({ next })}`;
  return pageWith(`<p>You will see and do what your own rights on the hub allow.</p>
${problem ? `<p role="alert">${escape(problem)}</p>` : ""}
${provider ? `<a href="${escape(start)}" autofocus>Sign in with ${escape(provider)}</a>` : ""}
<form method="post" action="${SIGN_IN.token}">
${hidden("next", next)}
<label for="token">Kubernetes token for the hub</label>
<input id="token" name="token" type="password" autocomplete="off" required${provider ? "" : " autofocus"}>
<button type="submit">Sign in with the token</button>
</form>`);
}

/** Needs no other file, since those take a login too. */
function pageWith(content: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Sign in · Berth</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<h1>Sign in to Berth</h1>
${content}
</main>
</body>
</html>
`;
}

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
