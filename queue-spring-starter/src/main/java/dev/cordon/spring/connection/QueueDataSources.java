package dev.cordon.spring.connection;

import com.zaxxer.hikari.HikariConfigMXBean;
import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.StoreException;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.spring.config.CordonProperties;
import dev.cordon.spring.config.SetupException;
import dev.cordon.spring.config.WorkerProperties;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.UnsupportedDataSourcePropertyException;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.util.function.SingletonSupplier;

/**
 * Finds the application's {@code DataSource}, and creates one for the worker's two connections if the properties ask
 * for it.
 */
public final class QueueDataSources implements AutoCloseable {

    private final BeanFactory beans;
    private final CordonProperties properties;
    private final Supplier<List<DataSource>> layers = SingletonSupplier.of(() -> layersOf(findBean()));
    private @Nullable WorkerDataSource workerPool;

    public QueueDataSources(BeanFactory beans, CordonProperties properties) {
        this.beans = beans;
        this.properties = properties;
    }

    public boolean hasDataSource() {
        String name = properties.dataSource();
        return name == null ? beans.getBeanProvider(DataSource.class).getIfUnique() != null : beans.containsBean(name);
    }

    /** The {@code DataSource} bean, and then each one that it delegates to. */
    public List<DataSource> layers() {
        return layers.get();
    }

    /** The outermost layer whose connections are in no transaction: it is below every transaction-aware proxy. */
    DataSource application() {
        List<DataSource> all = layers();
        int index = all.size() - 1;
        while (index > 0 && !(all.get(index - 1) instanceof TransactionAwareDataSourceProxy)) {
            index--;
        }
        return all.get(index);
    }

    public PostgresQueue.Builder builder() {
        requirePostgres();
        PostgresQueue.Builder builder = PostgresQueue.builder(application());
        WorkerProperties worker = properties.worker();
        Optional<Boolean> behindPooler = Optional.ofNullable(properties.behindPooler());
        behindPooler.ifPresent(builder::behindPooler);
        Optional.ofNullable(worker.behindPooler())
                .or(() -> behindPooler.filter(unused -> worker.url() == null))
                .ifPresent(builder::workersBehindPooler);
        if (worker.enabled() && (worker.url() != null || worker.username() != null || worker.password() != null)) {
            workerPool = new WorkerDataSource(Objects.requireNonNullElseGet(hikari(), this::asHikari), worker);
            builder.workerConnections(workerPool);
        }
        return builder;
    }

    public Optional<Integer> connectionsForHandlers() {
        return hasDataSource() ? poolSize().map(size -> size / 2) : Optional.empty();
    }

    @Override
    public void close() {
        if (workerPool != null) {
            workerPool.close();
        }
    }

    private Optional<Integer> poolSize() {
        HikariDataSource hikari = hikari();
        Stream<Integer> sizes = hikari != null
                ? Stream.of(hikari.getMaximumPoolSize())
                : beans.getBeanProvider(DataSourcePoolMetadataProvider.class).stream()
                        .flatMap(provider -> Stream.ofNullable(provider.getDataSourcePoolMetadata(application())))
                        .flatMap(pool -> Stream.ofNullable(pool.getMax()));
        return sizes.filter(size -> size > 0).findFirst();
    }

    private @Nullable HikariDataSource hikari() {
        return DataSourceUnwrapper.unwrap(application(), HikariConfigMXBean.class, HikariDataSource.class);
    }

    /** The URL and credentials of another kind of data source, as far as Spring Boot can read them. */
    private HikariDataSource asHikari() {
        try {
            return DataSourceBuilder.derivedFrom(application())
                    .type(HikariDataSource.class)
                    .build();
        } catch (UnsupportedDataSourcePropertyException unreadable) {
            return new HikariDataSource();
        }
    }

    private DataSource findBean() {
        String name = properties.dataSource();
        if (name != null && !(beans.containsBean(name) && beans.isTypeMatch(name, DataSource.class))) {
            throw new SetupException(
                    "No DataSource bean is named \"%s\".".formatted(name), "Correct cordon.data-source.");
        }
        DataSource bean = name == null
                ? beans.getBeanProvider(DataSource.class).getIfUnique()
                : beans.getBean(name, DataSource.class);
        if (bean == null) {
            throw new SetupException(
                    "Cordon needs a DataSource, and there is none, or several with no primary one.",
                    "Set spring.datasource.url, or name the bean in cordon.data-source. "
                            + "In a test, @AutoConfigureTestQueue needs none.");
        }
        return bean;
    }

    private static List<DataSource> layersOf(DataSource bean) {
        return Stream.iterate(bean, Objects::nonNull, QueueDataSources::targetOf)
                .toList();
    }

    private static @Nullable DataSource targetOf(DataSource layer) {
        if (layer instanceof DelegatingDataSource delegating) {
            return delegating.getTargetDataSource();
        }
        try {
            // Another library's wrapper, such as p6spy's, around a transaction-aware proxy.
            return layer.isWrapperFor(TransactionAwareDataSourceProxy.class)
                    ? layer.unwrap(TransactionAwareDataSourceProxy.class)
                    : null;
        } catch (SQLException | RuntimeException cannotUnwrap) {
            return null;
        }
    }

    private void requirePostgres() {
        try (Connection connection = application().getConnection()) {
            String product = connection.getMetaData().getDatabaseProductName();
            if (!product.equals("PostgreSQL")) {
                throw new SetupException(
                        "Cordon needs PostgreSQL, and the DataSource connects to %s.".formatted(product),
                        "Name another DataSource bean in cordon.data-source. In a test, use @AutoConfigureTestQueue.");
            }
        } catch (SQLException e) {
            throw new StoreException("The database cannot be reached: " + e.getMessage(), e);
        }
    }
}
