package dev.cordon.postgres;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.StoreException;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sources of one queue's connections. */
final class Sources implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Sources.class);
    private static final int POOL_SIZE = 10;

    private final Source shared;
    private final Supplier<Source> unpooled;
    private final Supplier<Source> forWorkers;
    private final @Nullable HikariDataSource ownPool;

    private Sources(
            Source shared, Supplier<Source> unpooled, Supplier<Source> forWorkers, @Nullable HikariDataSource ownPool) {
        this.shared = shared;
        this.unpooled = unpooled;
        this.forWorkers = forWorkers;
        this.ownPool = ownPool;
    }

    static Sources of(DataSource dataSource, @Nullable Boolean behindPooler) {
        DataSourceConnector connector = new DataSourceConnector(dataSource);
        Source shared = Source.probe(connector, behindPooler);
        KnownPool pool = connector.pool();
        Supplier<Source> unpooled = () -> pool == null ? shared : outside(pool, shared);
        return new Sources(shared, unpooled, unpooled, null);
    }

    static Sources at(String jdbcUrl, @Nullable Boolean behindPooler) {
        UrlSource url = new UrlSource(jdbcUrl.strip());
        Source unpooled = Source.probe(url::getConnection, behindPooler);
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName("cordon");
        pool.setDataSource(url);
        pool.setMaximumPoolSize(POOL_SIZE);
        pool.setMinimumIdle(0);
        pool.setConnectionTimeout(url.getLoginTimeout() * 1000L);
        return new Sources(unpooled.through(new DataSourceConnector(pool)), () -> unpooled, () -> unpooled, pool);
    }

    /** What the application says of the shared connections says nothing of another data source. */
    Sources withWorkersOn(@Nullable DataSource dataSource, @Nullable Boolean behindPooler) {
        if (dataSource != null) {
            Source given = Source.probe(new DataSourceConnector(dataSource), behindPooler);
            return new Sources(shared, unpooled, () -> given, ownPool);
        }
        return behindPooler == null
                ? this
                : new Sources(shared, unpooled, () -> unpooled.get().behindPooler(behindPooler), ownPool);
    }

    /** For calls that borrow a connection briefly. */
    Source shared() {
        return shared;
    }

    /**
     * For connections that are kept for long. They are opened outside the pool where that is possible, so that they never
     * wait behind handlers, and the pool does not take them for abandoned.
     */
    Source unpooled() {
        return unpooled.get();
    }

    Source forWorkers() {
        return forWorkers.get();
    }

    boolean ownPool() {
        return ownPool != null;
    }

    @Override
    public void close() {
        if (ownPool != null) {
            ownPool.close();
        }
    }

    /**
     * A wrapper around the pool may supply the credentials or change the role, so the result is checked.
     * The pool is asked again only if the logins differ, since its credentials may have been rotated.
     */
    private static Source outside(KnownPool pool, Source pooled) {
        String problem;
        try {
            Source outside = Source.probe(pool::connectOutside, pooled.behindPooler());
            if (outside.hasLoginOf(pooled)
                    || outside.hasLoginOf(Source.probe(pooled.connector(), pooled.behindPooler()))) {
                return outside;
            }
            problem = "They lead to role %s in database %s, and the data source does not."
                    .formatted(outside.role(), outside.database());
        } catch (StoreException | LinkageError e) {
            problem = e.getMessage();
        }
        log.warn(
                "Cordon cannot open a connection with the pool's settings, so it keeps connections of the pool itself. {} "
                        + "Set workerConnections, so that a worker which reconnects never waits behind handlers.",
                problem);
        return pooled;
    }
}
