package example.plain.opened;

import java.time.Instant;
import java.util.Optional;

public record Order(String item, Instant at, Optional<String> note) {}
