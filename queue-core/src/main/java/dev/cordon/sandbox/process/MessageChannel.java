package dev.cordon.sandbox.process;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One end of the socket between a parent and its child, which take turns to send. It is for one thread at a time, and an
 * interrupt of that thread closes it.
 */
public final class MessageChannel {
    private static final int NULL_PART = -1;
    private static final Message.Type[] TYPES = Message.Type.values();

    private final SocketChannel socket;

    /** All bytes pass through this, since the JDK copies an array to a direct buffer of the same size, and keeps that. */
    private final ByteBuffer buffer = ByteBuffer.allocate(64 * 1024);

    MessageChannel(SocketChannel socket) {
        this.socket = socket;
    }

    @SuppressWarnings("EnumOrdinal") // Both ends have the same classes.
    public void send(Message message) throws IOException {
        buffer.clear();
        writeInt(message.type().ordinal());
        writeInt(message.parts().size());
        for (byte[] part : message.parts()) {
            writeInt(part == null ? NULL_PART : part.length);
            for (int done = 0; part != null && done < part.length; ) {
                makeRoom(1);
                int length = Math.min(buffer.remaining(), part.length - done);
                buffer.put(part, done, length);
                done += length;
            }
        }
        makeRoom(buffer.capacity());
    }

    /** Throws {@link ProtocolException} for a message that is malformed or over the limit, before it allocates more than that. */
    public Message receive(long maxBytes) throws IOException {
        buffer.limit(0);
        int type = readInt();
        int count = readInt();
        long left = maxBytes - (count - 1L) * Message.PART_OVERHEAD;
        require(type >= 0 && type < TYPES.length && count >= 0 && left >= 0);
        List<byte @Nullable []> parts = new ArrayList<>();
        while (parts.size() < count) {
            int length = readInt();
            require(length >= NULL_PART && length <= left);
            left -= Math.max(0, length);
            parts.add(length == NULL_PART ? null : read(length));
        }
        require(!buffer.hasRemaining());
        return new Message(TYPES[type], parts);
    }

    private static void require(boolean wellFormed) throws ProtocolException {
        if (!wellFormed) {
            throw new ProtocolException("a message that is malformed or over the limit");
        }
    }

    private void writeInt(int value) throws IOException {
        makeRoom(Integer.BYTES);
        buffer.putInt(value);
    }

    private void makeRoom(int bytes) throws IOException {
        if (buffer.remaining() < bytes) {
            buffer.flip();
            while (buffer.hasRemaining()) {
                socket.write(buffer);
            }
            buffer.clear();
        }
    }

    private int readInt() throws IOException {
        fill(Integer.BYTES);
        return buffer.getInt();
    }

    private byte[] read(int size) throws IOException {
        byte[] part = new byte[size];
        for (int done = 0; done < size; ) {
            fill(1);
            int length = Math.min(buffer.remaining(), size - done);
            buffer.get(part, done, length);
            done += length;
        }
        return part;
    }

    private void fill(int bytes) throws IOException {
        while (buffer.remaining() < bytes) {
            int read = socket.read(buffer.compact());
            buffer.flip();
            if (read < 0) {
                throw new EOFException();
            }
        }
    }
}
