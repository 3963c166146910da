package dev.cordon.spi.flow;

/** Chooses among the due tasks of one kind. A store may apply it more than once, so it must change nothing. */
@FunctionalInterface
public interface AdmissionRule {
    Admission apply(KindState kind, Candidates candidates);
}
