/** GET, or POST with a body. Paths are relative, so the page also works under a proxy's prefix. */
export async function call(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(path, { ...post, signal }).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  const detail = problem.detail ?? `The server answered ${response.status}.`;
  throw new Error(detail.replace(`${problem.field}: `, ""));
}

/** For calls of which only the newest matters. Each signal aborts the one before it. */
export function newestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
