// Follows a sign-in's redirects on loopback, as a browser would. Run as a program, it can be $BROWSER.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";

/** `onCallback` may alter the last URL before it is visited. */
export async function browse(address, onCallback = () => {}) {
  const cookies = new Map();
  let url = new URL(address);
  for (let hops = 0; hops < 10; hops++) {
    assert.equal(url.hostname, "127.0.0.1");
    if (url.pathname === "/callback") {
      await onCallback(url);
    }
    const response = await fetch(url, { redirect: "manual", headers: { Cookie: [...cookies.values()].join("; ") } });
    const page = await response.text();
    if (!response.headers.has("location")) {
      assert.equal(url.pathname, "/callback", page);
      return;
    }
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    }
    url = new URL(response.headers.get("location"), url);
  }
  assert.fail("The sign-in redirects without end.");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await browse(process.argv[2]);
}
