package dev.cordon.contract;

import dev.cordon.spi.TaskStore;
import java.time.Duration;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The tests that every store must pass. Extend it in a JUnit 5 test of the store. */
public abstract class StoreContract {
    /** Gives each test of the nested classes a new store. */
    @RegisterExtension
    final BeforeEachCallback storeOpener = context -> {
        if (context.getRequiredTestInstance() instanceof ContractBase tests) {
            tests.openStore(this);
        }
    };

    /** An empty store, which the suite closes. */
    protected abstract TaskStore newStore();

    /** Returns when the store's clock has moved on by at least this much, which is never over three seconds. */
    protected abstract void advanceClock(Duration time);

    @Nested
    class Enqueueing extends EnqueueContract {}

    @Nested
    class Claiming extends ClaimContract {}

    @Nested
    class Finishing extends RunContract {}

    @Nested
    class Recovering extends RecoveryContract {}

    @Nested
    class Isolating extends IsolationContract {}

    @Nested
    class Containing extends ContainmentContract {}

    @Nested
    class Administering extends AdminContract {}

    @Nested
    class Querying extends QueryContract {}

    @Nested
    class UniqueKeys extends UniqueKeyContract {}

    @Nested
    class TaskLifecycle extends TaskLifecycleContract {}

    @Nested
    class FlowControl extends FlowContract {}

    @Nested
    class Batching extends BatchContract {}

    @Nested
    class Scheduling extends ScheduleContract {}

    @Nested
    class Overviews extends OverviewContract {}

    @Nested
    class HistoryRetention extends RetentionContract {}

    @Nested
    class Activity extends ActivityContract {}

    @Nested
    class WithSteps extends StepContract {}

    @Nested
    class Waiting extends WaitContract {}

    @Nested
    class GivingUp extends GivingUpContract {}

    @Nested
    class ReasonsForWaiting extends WaitReasonContract {}
}
