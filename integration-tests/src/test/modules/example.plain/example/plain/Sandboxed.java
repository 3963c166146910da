package example.plain;

import dev.cordon.sandbox.Sandbox;
import example.plain.closed.Printer;
import example.plain.opened.Order;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

public final class Sandboxed {
    private Sandboxed() {}

    public static Order addModule(Order order) {
        return new Order(order.item(), order.at(), Optional.of(Sandboxed.class.getModule().getName()));
    }

    public static void refuse(String item) throws IOException {
        throw new Printer.Jam(item);
    }

    public static void main(String[] args) throws Exception {
        try (Sandbox sandbox = Sandbox.builder().build()) {
            System.out.println(sandbox.call(Sandboxed::addModule, new Order("tea", Instant.EPOCH, Optional.empty())));
            try {
                sandbox.run(Sandboxed::refuse, "tea");
            } catch (Printer.Jam e) {
                System.out.println("jam: " + e.getMessage());
            }
            try {
                sandbox.run(Printer::print, "tea");
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
