"""What the site refuses, whatever the route."""

from fastapi import Request

from shelftalk.serving.origin import is_from_this_site, is_local

# A correction of the longest length fits several times, even with every character escaped.
LARGEST_POST = 32_768
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refusal(request: Request, links_only: bool) -> tuple[int, str] | None:
    """The status and the message to refuse the request with, if it must be refused."""
    headers = request.headers
    if not links_only and not is_local(request):
        return 403, "This page answers only on this machine. To share it, serve it with --links-only."
    if request.method != "POST":
        return None
    if not is_from_this_site(request):
        return 403, "Another site cannot post to this page."
    if not headers.get("content-length", "").isdigit() or "transfer-encoding" in headers:
        return 411, "A post must state its length."
    if int(headers["content-length"]) > LARGEST_POST:
        return 413, "That is too long to be saved."
    return None
