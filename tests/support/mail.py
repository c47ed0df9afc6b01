"""Mail as a test reads it: from the outbox in this process, or from a real server on loopback."""

import asyncio
import email.policy
import re
from collections.abc import Sequence
from email import message_from_bytes

from aiosmtpd.controller import Controller

from accounts.mail import outbox

from .programs import free_port, wait_for


def link_in(text):
    return re.search(r"http://[^/]+(\S+)", text)[1]


class Delivered(Sequence):
    """What has been sent, once the worker's part is done."""

    def __init__(self, sent):
        self._sent = sent

    def __len__(self):
        outbox.send_due()
        return len(self._sent)

    def __getitem__(self, place):
        outbox.send_due()
        return self._sent[place]


class MailServer:
    def __init__(self, **options):
        self.port, self.options = free_port(), options
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.received, self.hangs, self.held_up, self.answers = [], False, 0, {}

    def __enter__(self):
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30, **self.options)
        self._controller.start()
        return self

    def __exit__(self, *error):
        self._controller.stop()

    def text_to(self, address):
        return wait_for(lambda: [mail.get_content() for mail in self.received if mail["To"] == address], 90)[-1]

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.held_up += self.hangs
        while self.hangs:
            await asyncio.sleep(0.05)
        envelope.rcpt_tos.append(address)
        return self.answers.get(address) or self.answers.get("anyone", "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.received.append(message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"
