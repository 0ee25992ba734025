// utility_based
