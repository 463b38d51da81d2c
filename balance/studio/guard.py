"""Lets in only the designer's own browser: decks are unpublished work."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from balance.studio.wording import in_studio
from balance.text.language import LANGUAGES, say, speaking

HOST = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Checks each request, and answers it in its reader's language.

    The token of the printed address is kept as a cookie, and so is `lang`. All ports of a host
    share their cookies, hence the port in their names.
    """

    def __init__(self, app: ASGIApp, token: str, port: int, language: str) -> None:
        self.app, self.token, self.port, self.language = app, token, port, language
        ending = "" if port == 80 else f":{port}"
        self.hosts = {HOST + ending, "localhost" + ending}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        given = request.query_params
        cookies = {"token": self.token} if self._is_token(given.get("token")) else {}
        if given.get("lang") in LANGUAGES:
            cookies["lang"] = given["lang"]
        chosen = cookies.get("lang") or request.cookies.get(self._cookie("lang"), "")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                for name, value in () if refusal else cookies.items():
                    cookie = f"{self._cookie(name)}={value}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        with speaking(chosen if chosen in LANGUAGES else self.language), in_studio():
            refusal = self._refusal(request, "token" in cookies)
            app = PlainTextResponse(refusal, 403) if refusal else self.app
            await app(scope, receive, send_with_headers)

    def _cookie(self, name: str) -> str:
        return f"balance-{name}-{self.port}"

    def _is_token(self, text: str | None) -> bool:
        return compare_digest((text or "").encode(errors="replace"), self.token.encode())

    def _refusal(self, request: Request, has_token: bool) -> str:
        headers = request.headers
        host = headers.get("host", "").lower()
        ours = host in self.hosts and headers.get("origin") in (None, f"http://{host}")
        # A page on another port would be sent the cookie, and need not name its origin.
        direct = headers.get("sec-fetch-site") in (None, "none", "same-origin")
        known = direct and self._is_token(request.cookies.get(self._cookie("token")))
        if ours and (has_token or known):
            return ""
        return say(
            "This address does not open the studio. Use the whole address that balance studio "
            "printed; it is new at each start."
        )
