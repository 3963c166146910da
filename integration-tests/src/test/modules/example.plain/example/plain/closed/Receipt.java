package example.plain.closed;

public record Receipt(String item) {}
