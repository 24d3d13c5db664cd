package dev.rollcall.core.teams;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where the teams come from.
 *
 * @param teams those that never change
 * @param teamsConfigMap a ConfigMap in Rollcall's namespace with more, each under its namespace
 */
@ConfigurationProperties("rollcall")
public record TeamSettings(@DefaultValue List<Team> teams, @Nullable String teamsConfigMap) {}
