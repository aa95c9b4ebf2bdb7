# conda-forge's PyTorch comes without CUDA's gigabytes. To train on a GPU, swap pytorch-cpu for pytorch-gpu.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pytorch-cpu=2.13.0
  - pip
  - pip:
      - huggingface_hub==2.8.0
      - matplotlib==3.11.2
      - numpy==2.5.4
      - onnx==1.24.0
      - safetensors==0.8.0
      # for tests and checks
      - mypy==2.5.0
      - nltk==3.10.4
      - onnxruntime==1.27.0
      - pytest==9.2.0
      - rouge_score==0.1.2
      - ruff==0.17.8
