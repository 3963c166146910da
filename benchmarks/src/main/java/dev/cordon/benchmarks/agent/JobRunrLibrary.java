package dev.cordon.benchmarks.agent;

import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import dev.cordon.benchmarks.agent.TaskSource.PlannedTask;
import java.sql.SQLException;
import java.util.List;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.JobActivator;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.sql.postgres.PostgresStorageProvider;
import org.jobrunr.utils.mapper.jackson.JacksonJsonMapper;

/** JobRunr, with many workers, the shortest poll interval that it allows, and no dashboard. */
public final class JobRunrLibrary implements LibraryAdapter {
    private final SchemaPool pool;
    private final StorageProvider storage;
    private final JobRequestScheduler scheduler;

    JobRunrLibrary(SchemaPool pool) {
        this.pool = pool;
        storage = new PostgresStorageProvider(pool.dataSource());
        storage.setJobMapper(new JobMapper(new JacksonJsonMapper()));
        scheduler = new JobRequestScheduler(storage);
    }

    @Override
    public void enqueue(PlannedTask task) {
        scheduler.enqueue(new Job(task.payload()));
    }

    @Override
    public void enqueueAll(List<PlannedTask> tasks) {
        scheduler.enqueue(tasks.stream().map(task -> new Job(task.payload())));
    }

    @Override
    public Runnable start(Work work, CountingHandler handler) {
        JobHandler jobHandler = new JobHandler(handler);
        return JobRunr.configure()
                .useJobActivator(new JobActivator() {
                    @Override
                    public <T> T activateJob(Class<T> type) {
                        return type.cast(jobHandler);
                    }
                })
                .useStorageProvider(storage)
                .useBackgroundJobServer(usingStandardBackgroundJobServerConfiguration()
                        .andWorkerCount(128)
                        .andPollIntervalInSeconds(5))
                .initialize()
                .getBackgroundJobServer()::stop;
    }

    @Override
    public boolean hasUnfinished() throws SQLException {
        return pool.finds("SELECT FROM jobrunr_jobs WHERE state IN ('SCHEDULED', 'ENQUEUED', 'PROCESSING') LIMIT 1");
    }

    @Override
    public void close() {
        storage.close();
    }

    /** Public, like its handler, because JobRunr reaches both by reflection. */
    public record Job(Payload payload) implements JobRequest {
        @Override
        public Class<JobHandler> getJobRequestHandler() {
            return JobHandler.class;
        }
    }

    /** Passes a job on to the counting handler. */
    public static final class JobHandler implements JobRequestHandler<Job> {
        private final CountingHandler counter;

        private JobHandler(CountingHandler counter) {
            this.counter = counter;
        }

        @Override
        public void run(Job job) {
            counter.handle(job.payload());
        }
    }
}
