package dev.cordon.testkit;

import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each JUnit 5 or 6 test an empty queue, and closes it afterwards. A test and its {@code @BeforeEach} and
 * {@code @AfterEach} methods get the same one, as a parameter of type {@link WorkQueue} or, in memory, {@link TestQueue}.
 *
 * <pre>{@code
 * @ExtendWith(QueueExtension.class)                                          // in memory
 * @RegisterExtension static QueueExtension queues = QueueExtension.onPostgres();
 * }</pre>
 */
public final class QueueExtension implements ParameterResolver, AfterEachCallback {
    private static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(QueueExtension.class);

    private final Supplier<WorkQueue> queues;

    /** In memory. */
    public QueueExtension() {
        this(TestQueue::inMemory);
    }

    private QueueExtension(Supplier<WorkQueue> queues) {
        this.queues = queues;
    }

    /** With real threads and real time, in a schema of its own in the {@linkplain TestDatabase#shared() shared database}. */
    public static QueueExtension onPostgres() {
        return new QueueExtension(() -> open(TestDatabase.shared()));
    }

    public static QueueExtension onPostgres(TestDatabase database) {
        return new QueueExtension(() -> open(database));
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return WorkQueue.class.isAssignableFrom(parameter.getParameter().getType());
    }

    @Override
    public WorkQueue resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty()) {
            throw new ParameterResolutionException(
                    "Each test has a queue of its own. Take it as a parameter of the test, or of a @BeforeEach method.");
        }
        ExtensionContext.Store store = context.getStore(NAMESPACE);
        WorkQueue queue = store.get(this, WorkQueue.class);
        if (queue == null) {
            queue = queues.get();
            store.put(this, queue);
        }
        if (!parameter.getParameter().getType().isInstance(queue)) {
            throw new ParameterResolutionException("A queue on PostgreSQL has no fake clock. Take it as a WorkQueue.");
        }
        return queue;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        WorkQueue queue = context.getStore(NAMESPACE).remove(this, WorkQueue.class);
        if (queue != null) {
            queue.close();
        }
    }

    private static WorkQueue open(TestDatabase database) {
        return PostgresQueue.builder(database.jdbcUrl())
                .schema(database.newSchema())
                .build();
    }
}
