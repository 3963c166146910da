package example.plain;

import dev.cordon.JacksonCodec;
import example.plain.closed.Receipt;
import example.plain.exported.Basket;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Writes and reads payloads whose packages are not open, and prints the errors. */
public final class ClosedPayloads {
    public static void main(String[] args) {
        writeAndRead(new Receipt("tea"), Receipt.class);
        writeAndRead(new Basket(), Basket.class);
    }

    private static <T> void writeAndRead(T payload, Class<T> type) {
        try {
            new JacksonCodec().encode(payload, type, OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.out.println("write: " + e.getMessage());
        }
        try {
            new JacksonCodec().decode("{\"item\": \"milk\"}".getBytes(StandardCharsets.UTF_8), type);
        } catch (IOException e) {
            System.out.println("read: " + e.getMessage());
        }
    }
}
