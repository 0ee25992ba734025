// goal_based
