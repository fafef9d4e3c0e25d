"""Reads an email: who wrote to whom, and the message as a mail program shows it."""

from typing import Any

from counterpanel_engine import text
from counterpanel_engine.material.readers.text_files import decode_with_remarks
from counterpanel_engine.material.readers.web_page import as_browsers_take, read_html
from counterpanel_engine.material.sections import Extracted

_HEADERS = ("From", "To", "Cc", "Date", "Subject")


def read_mail(data: bytes, source: str) -> Extracted:
    import email.policy

    message: Any = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default)
    extracted = Extracted()
    if headers := [text.one_line(f"{name}: {message[name]}") for name in _HEADERS if message[name]]:
        extracted.add("header", headers)
    if (body := message.get_body(("html", "plain"))) is not None:
        charset = body.get_content_charset()
        # With a space after its name, the library would leave base64 as it is.
        if transfer := body["Content-Transfer-Encoding"]:
            body.replace_header("Content-Transfer-Encoding", transfer.cte)
        content, remarks = decode_with_remarks(
            body.get_payload(decode=True), source, charset and as_browsers_take(charset)
        )
        extracted.remarks += remarks
        if body.get_content_subtype() == "html":
            read_html(content, extracted)
        else:
            extracted.add("", content.rstrip().split("\n"), "line")
    others = [each.get_filename() or each.get_content_type() for each in _other_parts(message, body)]
    extracted.tell("What is attached to it was not read, and has to be attached by itself", map(text.one_line, others))
    return extracted


def _other_parts(part: Any, body: Any) -> list[Any]:
    if part.get_content_maintype() != "multipart":
        return [] if part is body else [part]
    # Plain text beside the HTML is the same message again.
    is_choice = part.get_content_subtype() == "alternative"
    inside = (each for each in part.iter_parts() if not (is_choice and each.get_content_type() == "text/plain"))
    return [other for each in inside for other in _other_parts(each, body)]
