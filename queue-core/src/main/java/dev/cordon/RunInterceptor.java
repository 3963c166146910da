package dev.cordon;

/**
 * Surrounds a worker's handlers, on their threads, for example to set a tenant or a security context. A call of a
 * {@link BulkHandler} has many runs, so there it surrounds each {@link BulkItem#process}, and not the call.
 */
@FunctionalInterface
public interface RunInterceptor {
    /**
     * What it throws counts as if the handler had thrown it. If it returns although the handler was never called, the
     * run fails.
     *
     * @param payload the decoded payload
     */
    void intercept(Object payload, Run run, Next next) throws Exception;

    /** The later interceptors, and then the handler. */
    @FunctionalInterface
    interface Next {
        /**
         * Calls them, and throws what they throw.
         *
         * @throws IllegalStateException if it is called twice, on another thread, or after the interceptor has returned
         */
        void proceed() throws Exception;
    }
}
