package dev.cordon.console.web.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SentFormsTest {
    private final AtomicInteger actions = new AtomicInteger();

    @Test
    void aFormActsOnceAndARepeatGetsTheSameResponse() {
        SentForms forms = new SentForms(Duration.ofHours(1));

        assertThat(IntStream.range(0, 50).parallel().mapToObj(unused -> send(forms, "page", "a")))
                .containsOnly(Optional.of("1"));
        assertThat(send(forms, "page", "b")).contains("2");
        assertThat(send(forms, "reopened", "a")).contains("3");
    }

    @Test
    void aLateRepeatGetsNoResponseAndDoesNotAct() {
        SentForms forms = new SentForms(Duration.ZERO);
        send(forms, "page", "a");

        assertThat(send(forms, "page", "a")).isEmpty();
        IntStream.range(0, 100).forEach(page -> send(forms, "page" + page, "a"));
        assertThat(send(forms, "page", "a")).isEmpty();
        assertThat(actions).hasValue(101);
    }

    private Optional<String> send(SentForms forms, String page, String name) {
        String hostToken = RequestGuard.newToken();
        DashboardRequest request = new DashboardRequest(
                "POST",
                "",
                "/pause",
                Map.of(SentForms.PAGE_TOKEN, page, "name", name, "_csrf", hostToken),
                header -> Optional.empty(),
                "127.0.0.1",
                false,
                Map.of("_csrf", hostToken));
        return forms.once(request, () -> DashboardResponse.of(200, "text/plain", "" + actions.incrementAndGet()))
                .map(DashboardResponse::body);
    }
}
