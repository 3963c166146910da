package org.springframework.samples.clinic;

import dev.cordon.spring.Recurring;
import dev.cordon.spring.TaskHandler;

/** An application's bean in a package that begins like Spring's own, as PetClinic's does. */
public class Reminders {
    @TaskHandler("remind")
    @Recurring(every = "1h")
    void remind() {}
}
