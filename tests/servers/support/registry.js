// An npm registry on loopback that serves the packages which are installed here.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const readJson = (path) => JSON.parse(readFileSync(root + path, "utf8"));

/** Returns its URL. It ends with the test. */
export async function startRegistry(test) {
  const folders = Object.keys(readJson("package-lock.json").packages).filter((each) => each && existsSync(root + each));
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url.slice(1));
    if (/^\d+\.tgz$/.test(path)) {
      const options = { cwd: root + folders[parseInt(path)], maxBuffer: 1 << 28 };
      response.end(execFileSync("tar", ["-cz", "--exclude=./node_modules", "--transform=s,^\\.,package,", "."], options));
      return;
    }
    const versions = {};
    folders.forEach((folder, index) => {
      if (folder.endsWith(`node_modules/${path}`)) {
        const manifest = readJson(`${folder}/package.json`);
        versions[manifest.version] = { ...manifest, dist: { tarball: `${url}${index}.tgz` } };
      }
    });
    const [latest] = Object.keys(versions);
    response.writeHead(latest ? 200 : 404).end(JSON.stringify({ name: path, "dist-tags": { latest }, versions }));
  }).listen(0, "127.0.0.1");
  test.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;
  return url;
}
