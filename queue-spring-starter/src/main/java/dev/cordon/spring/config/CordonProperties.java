package dev.cordon.spring.config;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties under {@code cordon}. An unknown name stops start-up.
 *
 * @param enabled Whether to set Cordon up at all.
 * @param dataSource Name of the DataSource bean whose database holds the queue. By default the only or primary one.
 * @param schema Schema that holds the queue's tables.
 * @param migrate Whether to install or upgrade the schema. Otherwise it is only checked.
 * @param flyway Whether the application's Flyway installs and upgrades the schema. Cordon then only checks it.
 * @param notifications Whether LISTEN and NOTIFY wake idle workers. Without them workers poll.
 * @param behindPooler Whether connections go through a transaction pooler such as PgBouncer. Detected by default.
 * @param worker Settings of this node's worker.
 * @param sandbox Settings of the Sandbox bean.
 * @param metrics Settings of the meters.
 * @param dashboard Settings of the dashboard.
 * @param queues Settings of each queue, by name. A queue that is named here is served too.
 * @param kinds Settings of each kind, by name. They override those of its TaskKind.
 * @param schedules Recurring tasks, by name. They override a Recurring annotation of that name.
 */
@ConfigurationProperties(prefix = "cordon", ignoreUnknownFields = false)
public record CordonProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable String dataSource,
        @DefaultValue("cordon") String schema,
        @DefaultValue("true") boolean migrate,
        @DefaultValue("false") boolean flyway,
        @DefaultValue("true") boolean notifications,
        @Nullable Boolean behindPooler,
        @DefaultValue @NestedConfigurationProperty WorkerProperties worker,
        @DefaultValue @NestedConfigurationProperty SandboxProperties sandbox,
        @DefaultValue Metrics metrics,
        @DefaultValue @NestedConfigurationProperty DashboardProperties dashboard,
        @DefaultValue Map<String, Queue> queues,
        @DefaultValue Map<String, KindProperties> kinds,
        @DefaultValue Map<String, ScheduleProperties> schedules) {

    /**
     * The settings of the meters.
     *
     * @param enabled Whether to register meters, if the application has a MeterRegistry.
     * @param refresh The pause between two reads of the database for the gauges. 15s by default.
     */
    public record Metrics(
            @DefaultValue("true") boolean enabled, @Nullable Duration refresh) {}

    /**
     * The settings of one queue.
     *
     * @param enabled Whether this node serves it.
     * @param concurrency Tasks at once on this node.
     */
    public record Queue(@Nullable Boolean enabled, @Nullable Integer concurrency) {}
}
