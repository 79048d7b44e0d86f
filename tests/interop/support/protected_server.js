// An MCP server on the official SDK, behind oidc-provider, on loopback. Run as a program, it prints its URL.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import Provider, { errors } from "oidc-provider";

export const apiKey = "made-up-key-5f1c9a";

const scopeByTool = { read_note: "read", write_note: "write", drop_notes: "admin" };
const signingKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
const hour = 3600;

const sendJson = (response, value) =>
  response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(value));

export class ProtectedServer {
  /** Tests change these at any time. */
  consents = true;
  isTokenEndpointDown = false;
  refusesEveryToken = false;

  /** What happened. */
  authorizations = [];
  tokenRequests = [];
  registrations = [];
  secrets = [];
  calls = [];
  refusals = 0;

  #listeners = [];
  #accessTokens = [];
  #grantIds = [];
  #options;
  #provider;

  /**
   * `resourcePath` is where the resource metadata is, or null for a 2025-03-26 server; `namesResourcePath` puts
   * it in the challenge. `resource` and `metadata` are merged into the two documents; a null `metadata` hides it.
   */
  static async start(options = {}) {
    const server = new ProtectedServer();
    await server.#start({ resourcePath: "/about", namesResourcePath: true, issuerPath: "", metadata: {}, ...options });
    return server;
  }

  close() {
    for (const listener of this.#listeners) {
      listener.close();
      listener.closeAllConnections();
    }
  }

  get refreshes() {
    return this.tokenRequests.filter((request) => request.grant_type === "refresh_token").length;
  }

  async dropAccessTokens() {
    await Promise.all(this.#accessTokens.map((token) => token.destroy()));
  }

  async revokeGrants() {
    await this.dropAccessTokens();
    await Promise.all(this.#grantIds.map((id) => this.#provider.Grant.adapter.destroy(id)));
  }

  async #listen() {
    const listener = createServer((request, response) => this.#route(request, response)).listen(0, "127.0.0.1");
    this.#listeners.push(listener);
    await once(listener, "listening");
    return `http://127.0.0.1:${listener.address().port}`;
  }

  async #start(options) {
    this.#options = options;
    this.origin = await this.#listen();
    this.url = `${this.origin}/mcp`;
    this.issuer = options.resourcePath === null ? this.origin : (await this.#listen()) + options.issuerPath;
    this.#provider = new Provider(this.issuer, this.#configuration());
    this.#provider.use((context, next) => this.#watch(context, next));
    this.#provider.on("access_token.saved", (token) => this.#accessTokens.push(token));
  }

  #configuration() {
    const getResourceServerInfo = (context, resource) => {
      if (resource !== this.url) {
        throw new errors.InvalidTarget();
      }
      return { scope: "read write admin", audience: resource, accessTokenFormat: "opaque" };
    };
    return {
      clients: this.#options.clients ?? [],
      clockTolerance: 0,
      cookies: { keys: ["made-up"] },
      jwks: { keys: [signingKey] },
      features: {
        devInteractions: { enabled: false },
        registration: { enabled: !this.#options.clients },
        resourceIndicators: { enabled: true, getResourceServerInfo },
      },
      findAccount: (context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
      interactions: { url: () => "/consent" },
      pkce: { required: () => true },
      rotateRefreshToken: true,
      routes: { authorization: "/authorize", token: "/token", registration: "/register" },
      ttl: { AccessToken: hour, RefreshToken: hour, Grant: hour, Interaction: hour, Session: hour },
    };
  }

  async #watch(context, next) {
    await next();
    const route = context.oidc?.route;
    if (route === "discovery") {
      Object.assign(context.body, this.#options.metadata);
    } else if (route === "authorization") {
      this.authorizations.push({ ...context.query });
    } else if (route === "token") {
      this.tokenRequests.push({ ...context.oidc.body });
      this.secrets.push(...[context.body.access_token, context.body.refresh_token].filter(Boolean));
    } else if (route === "registration" && context.status === 201) {
      this.registrations.push(context.body);
    }
  }

  #route(request, response) {
    const { pathname } = new URL(request.url, this.origin);
    const { resourcePath, issuerPath, resource, metadata } = this.#options;
    if (pathname === "/mcp") {
      return this.#serveMcp(request, response);
    }
    if (pathname === resourcePath) {
      const usual = { resource: this.url, authorization_servers: [this.issuer], scopes_supported: ["read"] };
      return sendJson(response, { ...usual, ...resource });
    }
    if (pathname === "/consent") {
      return this.#consent(request, response);
    }
    if (pathname.endsWith("/token") && this.isTokenEndpointDown) {
      return response.writeHead(503).end();
    }
    if (!pathname.startsWith(issuerPath) || (metadata === null && pathname.includes(".well-known"))) {
      return response.writeHead(404).end();
    }
    request.originalUrl = request.url;
    request.url = request.url.slice(issuerPath.length);
    return this.#provider.callback()(request, response);
  }

  async #consent(request, response) {
    const { params } = await this.#provider.interactionDetails(request, response);
    if (!this.consents) {
      const refusal = { error: "access_denied", error_description: "The user said no" };
      return this.#provider.interactionFinished(request, response, refusal);
    }
    const grant = new this.#provider.Grant({ accountId: "user", clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, params.scope);
    grant.rejectResourceScope(params.resource, "admin");
    const grantId = await grant.save();
    this.#grantIds.push(grantId);
    return this.#provider.interactionFinished(request, response, { login: { accountId: "user" }, consent: { grantId } });
  }

  async #scopesOf({ headers }) {
    if (headers["x-api-key"] === apiKey) {
      return ["read"];
    }
    const token = await this.#provider.AccessToken.find(headers.authorization?.replace(/^Bearer /, ""));
    return token?.aud === this.url && !this.refusesEveryToken ? token.scope.split(" ") : undefined;
  }

  async #serveMcp(request, response) {
    const { resourcePath, namesResourcePath } = this.#options;
    const scopes = await this.#scopesOf(request);
    const body = request.method === "POST" ? await json(request).catch(() => undefined) : undefined;
    const needed = scopeByTool[body?.params?.name] ?? "read";
    if (!scopes) {
      this.refusals += request.method === "POST" ? 1 : 0;
      const named = namesResourcePath ? `resource_metadata="${this.origin}${resourcePath}"` : 'realm="notes"';
      const challenge = resourcePath === null ? 'Bearer scope="read"' : `Bearer ${named}`;
      return response.writeHead(401, { "WWW-Authenticate": challenge }).end();
    }
    if (!scopes.includes(needed)) {
      const challenge = `Bearer error="insufficient_scope", scope="${needed}"`;
      return response.writeHead(403, { "WWW-Authenticate": challenge }).end();
    }
    if (!body) {
      return response.writeHead(405).end();
    }
    const server = new McpServer({ name: "notes", version: "1.0.0" });
    for (const name of Object.keys(scopeByTool)) {
      server.registerTool(name, { description: `Does ${name.replace("_", " ")}.` }, () => {
        this.calls.push(name);
        return { content: [{ type: "text", text: `${name} ran` }] };
      });
    }
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    return transport.handleRequest(request, response, body);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { url } = await ProtectedServer.start(JSON.parse(process.argv[2] ?? "{}"));
  console.log(url);
}
