package dev.cordon.testkit.simulation.check;

import dev.cordon.StepStatus;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import java.util.Optional;

/** Checks that each wait for a signal takes the oldest that is unread, and times out only if none came in time. */
final class SignalsArriveOnce extends Checker {
    SignalsArriveOnce(GroundTruth truth) {
        super(truth, "Signals arrive once");
    }

    @Override
    public void stepFinished(TaskRecord task, StepStatus step, Optional<Long> value) {
        if (step.type() == StepStatus.Type.SIGNAL) {
            Optional<GroundTruth.SentSignal> signal = task.signalFor(step);
            signal.ifPresent(task.unreadSignals::remove);
            Optional<Long> oldest = signal.map(GroundTruth.SentSignal::value);
            require(value.equals(oldest), "%s read %s, and its oldest unread signal was %s.", task, value, oldest);
        }
    }
}
