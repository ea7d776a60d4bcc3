"""A proxy on loopback that makes every request late, as a campus network does."""

import asyncio
import threading
from contextlib import contextmanager, suppress


async def _pass_on(reader, writer, delay):
    loop = asyncio.get_running_loop()
    with suppress(ConnectionError):
        while data := await reader.read(1 << 16):
            loop.call_later(delay, writer.write, data)
    loop.call_later(delay, writer.close)


@contextmanager
def delayed(port, to_port, seconds):
    async def connect(reader, writer):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", to_port)
        await asyncio.gather(_pass_on(reader, to_server, seconds), _pass_on(from_server, writer, 0))

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(connect, "127.0.0.1", port))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    yield f"http://localhost:{port}/app"
    loop.call_soon_threadsafe(server.close)
