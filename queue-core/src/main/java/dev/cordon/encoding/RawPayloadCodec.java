package dev.cordon.encoding;

import dev.cordon.PayloadCodec;
import dev.cordon.RawPayload;
import dev.cordon.TypeOf;
import java.io.IOException;
import java.io.OutputStream;

/** Writes and reads a {@link RawPayload} as its bytes, and passes every other payload to another codec. */
record RawPayloadCodec(PayloadCodec codec) implements PayloadCodec {
    @Override
    public <T> void encode(T payload, Class<T> type, OutputStream out) throws IOException {
        if (payload instanceof RawPayload raw) {
            out.write(raw.bytes());
        } else {
            codec.encode(payload, type, out);
        }
    }

    @Override
    public <T> T decode(byte[] bytes, Class<T> type) throws IOException {
        return type == RawPayload.class ? type.cast(RawPayload.of(bytes)) : codec.decode(bytes, type);
    }

    @Override
    public <T> void encode(T value, TypeOf<T> type, OutputStream out) throws IOException {
        if (type.type() == RawPayload.class) {
            PayloadCodec.super.encode(value, type, out);
        } else {
            codec.encode(value, type, out);
        }
    }

    @Override
    public <T> T decode(byte[] bytes, TypeOf<T> type) throws IOException {
        return type.type() == RawPayload.class ? PayloadCodec.super.decode(bytes, type) : codec.decode(bytes, type);
    }
}
