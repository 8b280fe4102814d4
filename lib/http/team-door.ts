import { randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { RateLimiterMemory } from "rate-limiter-flexible";
import { STATUS_OF } from "@/lib/contract/errors";
import type { Accounts } from "@/lib/service/accounts";
import type { Context } from "@/lib/service/context";
import { refusal, toApiError } from "@/lib/service/failures";
import type { SessionStore } from "@/lib/service/session-store";
import { NOT_SIGNED_IN, page, redirect, refused } from "./answers";
import {
  type Answer,
  bearerIn,
  type Door,
  isApi,
  localPath,
  type LoginHeaders,
  reportError,
} from "./door";
import { type Challenge, Oidc, type OidcSettings, onHub, type Person } from "./oidc";
import { SealedCookies } from "./sealed-cookies";
import { SIGN_IN, teamPage } from "./sign-in-page";

export interface TeamSettings {
  /** The one address at which users reach the console. */
  publicUrl: URL;
  /** The last entry of X-Forwarded-For is then the client's address. */
  behindProxy: boolean;
  sessionSeconds: number;
  oidc?: OidcSettings;
}

type Proof = { token: string } | Person;

interface Session {
  id: string;
  proof: Proof;
}

/** For each address and replica: sign-ins, and requests with a bearer token that the hub refuses. */
export const ATTEMPTS = { points: 30, duration: 60 };
const CHALLENGE_SECONDS = 600;
const LONGEST_FORM = 16_384;
const LONGEST_PATH = 2000;
const TOKEN = /^[\x21-\x7e]+$/;

/** For a team, whose members sign in through OIDC or with a Kubernetes token. Sessions live in cookies. */
export class TeamDoor implements Door {
  readonly names: string;
  private readonly cookies: SealedCookies;
  private readonly oidc?: Oidc;
  private readonly attempts = new RateLimiterMemory(ATTEMPTS);

  constructor(
    private readonly settings: TeamSettings,
    private readonly accounts: Accounts,
    private readonly sessions: SessionStore,
  ) {
    const { publicUrl, oidc } = settings;
    this.names = publicUrl.host;
    this.cookies = new SealedCookies(publicUrl, () => sessions.key());
    this.oidc = oidc && new Oidc(oidc, new URL(SIGN_IN.callback, publicUrl));
  }

  originAt(host: string): string | undefined {
    const { host: own, port, protocol, origin } = this.settings.publicUrl;
    const names = port ? [own] : [own, `${own}:${protocol === "https:" ? 443 : 80}`];
    return names.includes(host.toLowerCase()) ? origin : undefined;
  }

  async admit(request: IncomingMessage, url: URL): Promise<Answer | undefined> {
    const isSigningIn = Object.values<string>(SIGN_IN).includes(url.pathname);
    const visit = { next: localPath(isSigningIn ? "/" : url.pathname + url.search) };
    try {
      const answer = await this.signIn(request, url, visit);
      if (answer) return answer;
      if (await this.isSignedIn(request)) return isSigningIn ? redirect("/", []) : undefined;
      return isApi(url) ? refused(NOT_SIGNED_IN) : this.ask(visit.next);
    } catch (error) {
      const body = toApiError(error);
      if (body.code === "Internal" && !request.errored) reportError(error);
      const answer = isApi(url)
        ? refused(body)
        : this.ask(visit.next, body.message, STATUS_OF[body.code]);
      if (body.code === "TooManyRequests")
        answer.headers["retry-after"] = String(ATTEMPTS.duration);
      return answer;
    }
  }

  async contextOf(headers: LoginHeaders): Promise<Context | undefined> {
    const token = bearerIn(headers);
    const proof = token === undefined ? (await this.sessionIn(headers))?.value.proof : { token };
    return proof && this.contextFor(proof);
  }

  async signOut(headers: LoginHeaders): ReturnType<Door["signOut"]> {
    const session = await this.sessionIn(headers);
    if (session) await this.sessions.end(session.value.id, session.expires);
    const oidc = session && "name" in session.value.proof ? this.oidc : undefined;
    // The session has ended here, whether or not the provider answers.
    const provider = await oidc?.signOutUrl().catch(() => undefined);
    return { cookies: this.cookies.clear("session"), provider };
  }

  private async sessionIn({
    cookie,
  }: LoginHeaders): Promise<{ value: Session; expires: number } | undefined> {
    const session = await this.cookies.read<Session>("session", cookie);
    return session && !(await this.sessions.hasEnded(session.value.id)) ? session : undefined;
  }

  private async contextFor(proof: Proof): Promise<Context | undefined> {
    const { oidc } = this.settings;
    const identity =
      "token" in proof ? TOKEN.test(proof.token) && proof : oidc && onHub(proof, oidc.prefix);
    return identity ? this.accounts.contextOf(identity) : undefined;
  }

  /** A bearer token is a sign-in each time, so one that is refused counts as an attempt. */
  private async isSignedIn(request: IncomingMessage): Promise<boolean> {
    const isBearer = bearerIn(request.headers) !== undefined;
    if (isBearer) await this.requireAttemptsLeft(request);
    if (await this.contextOf(request.headers)) return true;
    if (isBearer) await this.attempts.penalty(this.addressOf(request));
    return false;
  }

  /** Undefined unless the request is a step of signing in. It notes in `visit` where the user was going. */
  private async signIn(
    request: IncomingMessage,
    url: URL,
    visit: { next: string },
  ): Promise<Answer | undefined> {
    const { oidc, cookies } = this;
    const step = `${request.method} ${url.pathname}`;
    if (step === `POST ${SIGN_IN.token}`) {
      const form = await formOf(request);
      visit.next = localPath(form.get("next") ?? "");
      await this.countAttempt(request);
      return this.open({ token: form.get("token")?.trim() ?? "" }, visit.next);
    }
    if (oidc && step === `GET ${SIGN_IN.start}`) {
      const next = localPath(url.searchParams.get("next") ?? "");
      visit.next = next.length > LONGEST_PATH ? "/" : next;
      const { url: provider, challenge } = await oidc.begin();
      const pending = { ...visit, challenge };
      return redirect(provider, await cookies.write("challenge", pending, CHALLENGE_SECONDS));
    }
    if (oidc && step === `GET ${SIGN_IN.callback}`) {
      await this.countAttempt(request);
      type Pending = typeof visit & { challenge: Challenge };
      const { value: pending } =
        (await cookies.read<Pending>("challenge", request.headers.cookie)) ?? {};
      if (!pending)
        throw refusal(
          "Unauthorized",
          "That sign-in took too long, or began in another browser. Try again.",
        );
      visit.next = pending.next;
      return this.open(await oidc.finish(url.search, pending.challenge), visit.next);
    }
    return undefined;
  }

  private async open(proof: Proof, next: string): Promise<Answer> {
    if (!(await this.contextFor(proof)))
      throw refusal(
        "Unauthorized",
        `The hub does not accept ${"token" in proof ? "that token" : `the user ${proof.name}`}.`,
      );
    const session: Session = { id: randomBytes(12).toString("hex"), proof };
    const cookies = await this.cookies.write("session", session, this.settings.sessionSeconds);
    return redirect(next, [...cookies, ...this.cookies.clear("challenge")]);
  }

  private ask(next: string, problem?: string, status?: number): Answer {
    return page(teamPage({ next, problem, provider: this.settings.oidc?.issuer.host }), status);
  }

  private async countAttempt(request: IncomingMessage): Promise<void> {
    await this.attempts.consume(this.addressOf(request)).catch(() => {
      throw tooMany();
    });
  }

  private async requireAttemptsLeft(request: IncomingMessage): Promise<void> {
    if ((await this.attempts.get(this.addressOf(request)))?.remainingPoints === 0) throw tooMany();
  }

  /** Only the proxy's own entry can be believed. The client writes those before it. */
  private addressOf({ headers, socket }: IncomingMessage): string {
    const forwarded = this.settings.behindProxy ? String(headers["x-forwarded-for"] ?? "") : "";
    // Some proxies add the client's port, which is new with each connection.
    const last = forwarded
      .split(",")
      .at(-1)
      ?.trim()
      .replace(/(?<=^[\d.]+|\]):\d+$/, "");
    return last || (socket.remoteAddress ?? "");
  }
}

function tooMany(): Error {
  return refusal(
    "TooManyRequests",
    "There have been too many sign-ins from your address. Wait a minute.",
  );
}

async function formOf(request: IncomingMessage): Promise<URLSearchParams> {
  if (Number(request.headers["content-length"]) <= LONGEST_FORM)
    return new URLSearchParams(await text(request));
  throw refusal("TooLarge", "That is too long for a token.");
}
