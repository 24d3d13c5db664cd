package dev.rollcall.api.security;

import java.io.File;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The file or folder that holds the tokens. Without one, the registry is open to all. */
@ConfigurationProperties("rollcall.security")
record SecuritySettings(@Nullable File tokens) {}
