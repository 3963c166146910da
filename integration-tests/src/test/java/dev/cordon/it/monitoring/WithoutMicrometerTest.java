package dev.cordon.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.QueueListener;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WithoutMicrometerTest extends PostgresTestBase {
    @Test
    void aWorkerWithAListenerNeedsNoMicrometer() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            File jar = new File(entry);
            if (!jar.getName().startsWith("micrometer-")) {
                jars.add(jar.toURI().toURL());
            }
        }
        ClassLoader plain = closing(new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()));
        assertThatThrownBy(() -> plain.loadClass("io.micrometer.core.instrument.Meter"))
                .isInstanceOf(ClassNotFoundException.class);

        plain.loadClass(Plain.class.getName())
                .getMethod("work", String.class, String.class)
                .invoke(null, database.jdbcUrl(), schema);

        assertThat(count(TaskState.SUCCEEDED)).isEqualTo(1);
    }

    public static final class Plain {
        private Plain() {}

        public static void work(String url, String schema) throws InterruptedException {
            TaskKind<String> kind = TaskKind.of("text", String.class);
            try (WorkQueue queue = PostgresQueue.builder(url)
                    .schema(schema)
                    .listener(new QueueListener() {})
                    .build()) {
                queue.enqueue(kind.task("hi"));
                queue.worker().handle(kind, (text, run) -> {}).runUntilIdle();
            }
        }
    }
}
