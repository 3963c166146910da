package dev.cordon.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TraceHeadersTest {
    @Test
    void anyTextSurvivesAndOversizedBaggageAloneIsLeftOut() {
        TraceHeaders headers = new TraceHeaders();
        headers.put("a&=", "x=1&y \u0000é");
        headers.put("baggage", "x".repeat(5000));

        TraceHeaders read = TraceHeaders.decode(headers.encode());

        assertThat(read.get("a&=")).isEqualTo("x=1&y \u0000é");
        assertThat(read.get("baggage")).isNull();
    }
}
