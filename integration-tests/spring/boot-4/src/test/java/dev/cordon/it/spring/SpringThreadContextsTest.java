package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.spring.AutoConfigureTestQueue;
import dev.cordon.spring.TaskHandler;
import dev.cordon.testkit.TestQueue;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.format.datetime.standard.DateTimeContext;
import org.springframework.format.datetime.standard.DateTimeContextHolder;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

class SpringThreadContextsTest extends BootTestBase {
    @AfterEach
    void clearThread() {
        SecurityContextHolder.clearContext();
        LocaleContextHolder.resetLocaleContext();
        DateTimeContextHolder.resetDateTimeContext();
        RequestContextHolder.resetRequestAttributes();
    }

    @Test
    void aRunSeesNothingThatAnEarlierRunLeftOnItsThread() {
        set("cordon.worker.concurrency=1");
        var context = start(StateLeakingHandler.class);
        WorkQueue queue = context.getBean(WorkQueue.class);
        StateLeakingHandler handler = context.getBean(StateLeakingHandler.class);

        eventually(() -> {
            awaitState(queue, queue.enqueue(letter("")).id(), TaskState.SUCCEEDED);
            assertThat(handler.threads.stream().distinct()).hasSizeLessThan(handler.threads.size());
        });

        assertThat(handler.found).isEmpty();
    }

    @Test
    void aTestThatRunsHandlersOnItsThreadHidesItsStateFromThemAndKeepsIt() {
        var context = start(StateLeakingHandler.class, WithTestQueue.class);
        bind("tester", Locale.ITALY);
        List<Object> before = bound();

        context.getBean(WorkQueue.class).enqueueAll(List.of(letter(""), letter("")));
        context.getBean(TestQueue.class).runDue();

        StateLeakingHandler handler = context.getBean(StateLeakingHandler.class);
        assertThat(handler.threads).containsExactly(Thread.currentThread(), Thread.currentThread());
        assertThat(handler.found).isEmpty();
        assertThat(bound()).hasSize(4).isEqualTo(before);
    }

    private static void bind(String user, Locale locale) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(user, ""));
        LocaleContextHolder.setLocale(locale);
        DateTimeContextHolder.setDateTimeContext(new DateTimeContext());
        RequestContextHolder.setRequestAttributes(new ServletRequestAttributes(new MockHttpServletRequest()));
    }

    private static List<Object> bound() {
        return Stream.of(
                        SecurityContextHolder.getContext().getAuthentication(),
                        LocaleContextHolder.getLocaleContext(),
                        DateTimeContextHolder.getDateTimeContext(),
                        RequestContextHolder.getRequestAttributes())
                .filter(Objects::nonNull)
                .toList();
    }

    @AutoConfigureTestQueue
    static class WithTestQueue {}

    static class StateLeakingHandler {
        final List<Thread> threads = new CopyOnWriteArrayList<>();
        final List<Object> found = new CopyOnWriteArrayList<>();

        @TaskHandler("letter")
        void handle(Letter letter) {
            threads.add(Thread.currentThread());
            found.addAll(bound());
            bind("handler", Locale.JAPAN);
        }
    }
}
