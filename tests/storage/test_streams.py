import io

from hypothesis import given, settings
from hypothesis import strategies as st

from cityloom.storage.streams import ChunkReader


@settings(deadline=None)
@given(st.lists(st.binary(max_size=8)), st.lists(st.tuples(st.integers(0, 50), st.integers(-1, 30))))
def test_chunks_read_and_seek_as_their_joined_bytes_do(chunks, reads):
    reader, joined = ChunkReader(chunks), io.BytesIO(b"".join(chunks))
    assert reader.seek(0, io.SEEK_END) == reader.size == joined.seek(0, io.SEEK_END)
    for start, length in reads:
        reader.seek(start)
        joined.seek(start)
        assert (reader.read(length), reader.tell()) == (joined.read(length), joined.tell())
