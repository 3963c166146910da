package example.plain.closed;

import java.io.IOException;

public final class Printer {
    private Printer() {}

    public static final class Jam extends IOException {
        public Jam(String item) {
            super(item);
        }
    }

    public static void print(String text) {
        System.out.println(text);
    }
}
