// model_based
